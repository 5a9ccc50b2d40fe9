#pragma once

#include "Components/ActorComponent.h"
#include "CoreMinimal.h"
#include "Net/Serialization/FastArraySerializer.h"
#include "Backpack.generated.h"

USTRUCT()
struct FSupply : public FFastArraySerializerItem
{
	GENERATED_BODY()

	UPROPERTY()
	FName Kind;

	UPROPERTY()
	int32 Count = 0;
};

USTRUCT()
struct FSupplyList : public FFastArraySerializer
{
	GENERATED_BODY()

	bool NetDeltaSerialize(FNetDeltaSerializeInfo& Delta)
	{
		return FastArrayDeltaSerialize<FSupply, FSupplyList>(Stacks, Delta, *this);
	}

	UPROPERTY()
	TArray<FSupply> Stacks;
};

template <>
struct TStructOpsTypeTraits<FSupplyList> : TStructOpsTypeTraitsBase2<FSupplyList>
{
	enum { WithNetDeltaSerializer = true };
};

UCLASS()
class OUTPOST_API UBackpack : public UActorComponent
{
	GENERATED_BODY()

public:
	UBackpack();

	UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly)
	void Stow(FName Kind, int32 Count);

	UFUNCTION(Server, Reliable, BlueprintCallable)
	void ServerDiscard(FName Kind);

private:
	UPROPERTY(Replicated)
	FSupplyList Supplies;
};
