#pragma once

#include "CoreMinimal.h"
#include "GameFramework/Actor.h"
#include "Turret.generated.h"

UCLASS()
class OUTPOST_API ATurret : public AActor
{
	GENERATED_BODY()

public:
	ATurret();

	UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly)
	void Fire();

	UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly)
	void Reload(int32 Rounds);

protected:
	UFUNCTION(NetMulticast, Unreliable)
	void MulticastMuzzleFlash();

	UFUNCTION(BlueprintImplementableEvent)
	void ShowMuzzleFlash();

	UPROPERTY(Replicated, BlueprintReadOnly)
	int32 Ammo = 30;

	UPROPERTY(Replicated, BlueprintReadOnly)
	bool bJammed = false;
};
